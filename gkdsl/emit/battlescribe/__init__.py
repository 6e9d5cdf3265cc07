"""Files for BattleScribe and other army builders."""
