from hypothesis import given
from hypothesis import strategies as st

from kinetrace.app.outputs.mailbox import Mailbox


def drain(mailbox):
    mailbox.close()
    return list(iter(mailbox.get, None))


def test_a_stalled_reader_gets_the_newest_values_and_every_event_in_order():
    mailbox = Mailbox(most_values=2)
    mailbox.put("down", opens="key")
    for number in range(100):
        mailbox.put_value(number)
        if number == 98:
            mailbox.put("up", closes="key")
    assert drain(mailbox) == ["down", 98, "up", 99]


@given(st.lists(st.sampled_from(["a", "b", "value", "plain", "read"]), min_size=30, max_size=200))
def test_it_stays_bounded_and_whatever_was_seen_to_go_down_comes_up(script):
    mailbox, down, read = Mailbox(most_values=3, most_events=5), set(), []
    for word in script:
        if word == "read":
            read.append(mailbox.get(0))
        elif word == "value":
            mailbox.put_value(word)
        elif word == "plain":
            mailbox.put(word)
        else:
            mailbox.put((word, word not in down), **{"closes" if word in down else "opens": word})
            down ^= {word}
        assert len(mailbox) <= 8
    read += drain(mailbox)
    for key in "ab":
        states = [item[1] for item in read if isinstance(item, tuple) and item[0] == key]
        assert states == [n % 2 == 0 for n in range(len(states))]
        assert len(states) % 2 == (key in down)
