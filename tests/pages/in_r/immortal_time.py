from hazardlab.pages.immortal_time import stanford

# On day 12 one patient dies and another has a transplant. A typed day is rounded.
CASES = [{"landmark": day} for day in (10, 12, 37.6, 100)]


def expected(settings):
    (day,) = settings.frames("landmark")
    ways = (stanford.FROM_DATE, stanford.ADJUSTED, stanford.FROM_ENTRY)
    ratios = {way.lower(): stanford.hazard_ratio(way) for way in ways}
    return ratios | {"landmark": stanford.landmarks()[day].hazard_ratio}
