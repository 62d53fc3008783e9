"""The browser front-end, and the JavaScript reader of exported tables."""
