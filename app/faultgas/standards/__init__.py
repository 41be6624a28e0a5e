"""Published DGA methods, and the limits of each fluid and compartment.

The figures follow published transcriptions of the standards. `docs/standards.md` and
`docs/equipment.md` name them, and list what was chosen where they are silent or disagree.
"""
