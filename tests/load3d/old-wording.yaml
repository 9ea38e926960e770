# isSetPadding as copies of the vendor's page from before July 2026 describe it.
extends: atlas-a2
load3d:
  is_set_padding_true: register
