"""Making many lifelike performances out of few takes."""
