#!/bin/sh
# Saves each flat OpenDocument file in the other formats. The files here came from LibreOffice 7.4.
cd "$(dirname "$0")"
save() { source=$1; shift; for format; do soffice --headless --convert-to "$format" "$source"; done; }
save contract.fodt doc docx odt rtf pdf
save budget.fods xls xlsx ods
save talk.fodp pptx odp
