"""The ways in which the system asks a program to stop."""

import signal


def stop_signals() -> list[int]:
    """Ctrl-C, a service manager's stop and a closed terminal, less what nohup has had ignored."""
    others = [getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    return [signal.SIGINT, *(n for n in others if n and signal.getsignal(n) != signal.SIG_IGN)]
