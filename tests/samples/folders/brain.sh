#!/bin/sh
# Black fills the first row and White the last. Under Swap2 it always swaps.
while read -r word _; do
    case $word in
    START) echo OK ;;
    BOARD | SWAP2BOARD) request=$word stones=0 ;;
    *,*) stones=$((stones + 1)) ;;
    TURN) stones=$((stones + 2)) && echo "$((stones / 2)),$((stones % 2 * 8))" ;;
    DONE)
        case $request$stones in
        SWAP2BOARD0) echo 4,4 4,5 5,5 ;;
        SWAP2BOARD*) echo SWAP ;;
        *) echo "$((stones / 2)),$((stones % 2 * 8))" ;;
        esac
        ;;
    END) exit ;;
    esac
done
