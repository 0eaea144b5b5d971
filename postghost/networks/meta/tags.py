"""The hashtags and mentions that Meta's networks turn into links."""

import re

HASHTAG = re.compile(r"(?<![/&])#\w*[^\W\d]\w*")
MENTION = re.compile(r"(?<![\w/])@\w+(?:\.\w+)*")
