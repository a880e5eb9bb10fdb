dataset: water_survey
description: Monthly household water survey (synthetic data).
key: household_id
load_mode: append # the same households answer again each month

columns:
  household_id: { type: string, required: true }
  district: string
  water_source: string
  round_trip_minutes: { type: integer, min: 0 }
  litres_per_person_day: number
  treats_water: boolean

checks:
  - row_count: { min: 2000, max: 3000 }
    description: A cut-off download is a valid file with too few rows.
  - { column: household_id, unique: true, on_fail: block }
  - { column: treats_water, type: boolean, on_fail: block }
  - { column: district, required: true, block_above: 1% }
  - column: water_source
    in:
      [
        piped-into-dwelling,
        piped-into-yard,
        public-tap,
        borehole,
        protected-well,
        protected-spring,
        unprotected-well,
        unprotected-spring,
        surface-water,
        tanker-truck,
        rainwater,
      ]
    on_fail: block
    guidance: Someone added an option to the form. Decide where it belongs, then add it here.
  - id: litres.plausible
    expression: litres_per_person_day between 0 and 200
    dimension: validity
    block_above: 20
    guidance: A few households enter millilitres. More than twenty is a different fault.
