"""What each lesson's R script must print, in a module named after the lesson's folder.

`CASES` lists changes of settings to try, besides the defaults and the presets. `expected(settings)`
gives the page's own numbers under each label that the script prints. `TOLERANCE`, if there is one,
replaces the usual keyword arguments of `approx`.
"""
