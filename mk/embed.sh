#!/bin/sh
# usage: embed.sh FILE...
# Prints C that defines html_style (see report/html/assets.h) as the files' contents.
set -eu
echo '#include "report/html/assets.h"'
echo 'const unsigned char html_style[] = {'
od -An -v -tu1 "$@" | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
