"""A user's script, which knows only the installed module. It turns the screen blue."""

import scanstage

scanstage.connect().stage("python", background="#00f").show()
print(scanstage.__file__)
