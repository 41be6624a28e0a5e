"""The names that people see for the codes of a condition, on the page and in reports."""

#: Most pressing first. `unknown` stands for a null priority.
PRIORITY_NAMES = {
    "urgent": "Urgent",
    "investigate": "Investigate",
    "watch": "Watch",
    "none": "No action",
    "unknown": "Unknown",
}
QUALITY_NAMES = {
    "good": "Good",
    "partial": "Incomplete",
    "suspect": "Suspect data",
    "stale": "Monitor silent",
}
SOURCE_NAMES = {"lab": "Laboratory", "monitor": "Monitor"}
CHANNEL_STATE_NAMES = {
    "good": "Good",
    "failed": "Failed",
    "frozen": "Frozen",
    "missing": "Missing",
    "at_odds": "At odds with the laboratory",
}
EVENT_NAMES = {
    "note": "Note",
    "inspection": "Inspection",
    "oil_treatment": "Oil treatment",
    "repair": "Repair",
    "baseline": "Levels accepted as a baseline",
    "monitor_removed": "Monitor removed",
}
ALARM_KIND_NAMES = {"gas": "Gas", "monitor": "Monitor", "overdue": "Overdue sample"}
ALARM_STATE_NAMES = {
    "open": "To acknowledge",
    "acknowledged": "Acknowledged",
    "shelved": "Shelved",
    "closed": "Closed",
}
TAP_CHANGER_NAMES = {
    "diverter": "Diverter switch in oil",
    "resistive": "Resistor type, in oil",
    "arcing": "Arcing in oil, no diverter",
    "vacuum": "Vacuum",
}
