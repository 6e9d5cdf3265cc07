"""Hints in the studio's words, which name its pages and buttons."""

from gkdsl.model.hints import ActionName, Hint, format_hint

# The words in quotes are the labels of controls. An empty action has no control in the studio.
BUTTONS: dict[ActionName, str] = {
    "calibrate_again": (
        "Under “Costs”, open “Calibration”, press “Go back to the defaults”, and calibrate again."
    ),
    "calibrate_to_worth": "Or choose “Fit to worth”.",
    "calibrate_with_library": "Tick “With the library” to add the library's cards.",
    "choose_encoding": "You can choose its “Alphabet”.",
    "choose_fewer_units": "Choose “Those that I tick”, and tick fewer or smaller ones.",
    "choose_force": (
        "Make one under “Forces”. Or choose “Those that I tick”, and tick one of the library's."
    ),
    "choose_kind": "Check your choices for “Game” and “Its rows are”.",
    "choose_output_folder": "",
    "explain": "Its page shows how this is worked out.",
    "give_tts_address": "Then open “Tabletop Simulator”, and type the “Address of the sheets”.",
    "import_edited_sheet": "To bring them in, import it with “Update my records” ticked.",
    "import_workbook": "For a workbook, use “Import”.",
    # The one thing that only a command can do.
    "install_scipy": "Start the studio again with `python run.py studio`, which installs it.",
    "keep_builder_units": "To keep them, choose “Those that I tick”, and tick all their forces.",
    "list_ids": "The “Library” shows what there is.",
    "map_column": "If so, choose its field under “Columns with headers of their own”.",
    "map_columns": "",
    "prefer_one_side": "Or choose a side under “In a conflict”.",
    "prefer_sheet": (
        "Or, if the labels are right for the units as they are, choose “Take the spreadsheet's” "
        "under “In a conflict”."
    ),
    "print_only": "To print a scenario or a campaign, choose “Those that I tick”, and tick it.",
    "read_current_folder": "",
    "record_campaign": "Press “Update the record” on the campaign's page.",
    "remove_ruler": "Under “Bleed, margins and marks”, widen the “Margin” or untick “A ruler”.",
    "show_odds": "The odds below cover more kinds of unit.",
    "start_project": "To start a project of your own, open the studio in an empty folder.",
    "update_records": "To take only the changed cells, tick “Update my records”.",
    "use_fonts": (
        "Put a font that has it in a folder. Then open gkdsl.yaml under “The project's files”, "
        "and name that folder as `fonts` in its print settings."
    ),
}


def hint_text(hint: Hint, shows_source: bool) -> str:
    """A hint's words. Only a page that shows source text gives advice on how to write it."""
    return format_hint(hint, BUTTONS, on_a_form=not shows_source)
