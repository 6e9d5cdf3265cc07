"""Hints in the studio's words, which name its pages and buttons."""

from gkdsl.model.hints import ActionName, Hint, hint_words

# One that is empty cannot be done in the studio.
BUTTONS: dict[ActionName, str] = {
    "calibrate_again": "Remove the calibration under Costs, and calibrate again.",
    "calibrate_to_worth": "Or fit to worth instead.",
    "calibrate_with_library": "Ticking “With the library” adds the library's cards.",
    "choose_encoding": "You can choose its alphabet.",
    "choose_fewer_units": "Choose fewer or smaller ones.",
    "choose_force": "Make one under Forces, or tick one of the library's.",
    "choose_kind": "Check the game, and what its rows are.",
    "choose_output_folder": "",
    "explain": "Its page shows the working.",
    "give_tts_address": "Then type their folder's address on this page.",
    "import_edited_sheet": "To bring them in, import it with “Update my records” ticked.",
    "import_workbook": "For a workbook, use the Import page.",
    "install_scipy": "Start the studio again with `python run.py studio`, which installs it.",
    "keep_builder_units": "To keep them, tick all their forces.",
    "list_ids": "The Library shows what there is.",
    "map_columns": "",
    "prefer_one_side": "",
    "prefer_sheet": "",
    "print_only": "Tick a scenario or a campaign to print it.",
    "record_campaign": "Press “Update the record” on the campaign's page.",
    "remove_ruler": "Widen the margin, or untick the ruler.",
    "show_odds": "The odds below cover more kinds of unit.",
    "start_project": "Start a project under Units.",
    "update_records": "To take only the changed cells, tick “Update my records”.",
    "use_fonts": "Put a font that has it in a folder, and name that in gkdsl.yaml, as `fonts`.",
}


def form_hint(hint: Hint) -> str:
    return hint_words(hint, BUTTONS, on_a_form=True)


def source_hint(hint: Hint) -> str:
    """For the pages that show source text."""
    return hint_words(hint, BUTTONS)
