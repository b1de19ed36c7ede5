"""Controllers, selection and variation. Knows no screen and no bird."""
