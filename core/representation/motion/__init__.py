"""From a person to body-centred views and their motion history."""
