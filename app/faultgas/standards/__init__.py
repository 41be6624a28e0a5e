"""Published DGA methods, for mineral oil in the main tank.

The figures follow published transcriptions of the standards; `docs/standards.md` names them and
lists the conventions chosen where they are silent or disagree.
"""
