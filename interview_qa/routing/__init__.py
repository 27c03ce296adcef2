"""From a prediction to a reply: the router, guidance and stored answers."""
