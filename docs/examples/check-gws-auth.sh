#!/bin/sh
# Succeeds while the Google login works. The last line that it prints goes into the refusal.
gws drive about get --params '{"fields":"user"}' >/dev/null 2>&1 && exit 0
echo "the Google login has expired"
exit 1
