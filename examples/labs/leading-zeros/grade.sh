# shellcheck shell=bash disable=SC2154
warpglass verify leading_zeros --rtl "$work" | tail -n 8
