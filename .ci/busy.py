"""Prints the busy times of a calendar as recurring-ical-events expands it. A whole day is on Seoul's clock.

    busy.py URL FROM TO
"""

import json
import sys
from datetime import UTC, date, datetime, time
from urllib.request import urlopen
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events


def moment(value: date) -> str:
    if not isinstance(value, datetime):
        value = datetime.combine(value, time(), ZoneInfo("Asia/Seoul"))
    return value.astimezone(UTC).isoformat()


calendar = icalendar.Calendar.from_ical(urlopen(sys.argv[1]).read())
events = recurring_ical_events.of(calendar).between(*map(datetime.fromisoformat, sys.argv[2:]))
busy = sorted((moment(e["DTSTART"].dt), moment(e["DTEND"].dt)) for e in events if e.get("TRANSP") != "TRANSPARENT" and e.get("STATUS") != "CANCELLED")
print(json.dumps([{"from": start, "to": end} for start, end in busy]))
