#!/bin/sh
# A UCI engine with a hidden optimum: Alpha 70, Beta -200, Gamma 2.5 and Delta 15. Idle does nothing.
#
# It knows one position, in which a2 wins and b1 loses. It picks a2 with the chance 0.95 - 2 d^2,
# where d is its distance from the optimum, with each option's range taken as 1.
echo started >>starts
alpha=0 beta=0 gamma=0 delta=0 seed=0
while read -r command _ name _ value; do
    case $command in
        uci) cat <<END ;;
option name Alpha type spin default 40 min 0 max 100
option name Beta type spin default 100 min -500 max 500
option name Gamma type string default 5.5
option name Delta type spin default 9 min 1 max 21
option name Idle type spin default 50 min 0 max 100
option name Seed type spin default 0 min 0 max 2147483647
option name Ponder type check default false
uciok
END
        isready) echo readyok ;;
        setoption) case $name in
            # Each distance is in thousandths of the range.
            Alpha) alpha=$((10 * (value - 70))) ;;
            Beta) beta=$((value + 200)) ;;
            Gamma)
                case $value in *.*) digits=${value#*.}00 ;; *) digits=00 ;; esac
                gamma=$((100 * ${value%.*} + 1${digits%"${digits#??}"} - 100 - 250))
                ;;
            Delta) delta=$((50 * (value - 15))) ;;
            Seed) seed=$value ;;
        esac ;;
        go)
            # A test may add a fault of its own.
            [ -z "$1" ] || eval "$1"
            squares=$((alpha * alpha + beta * beta + gamma * gamma + delta * delta))
            luck=$((seed + squares))
            for _ in 1 2 3; do luck=$(((luck ^ luck >> 13) * 48271 % 2147483647)); done
            if [ $((luck % 1000000)) -lt $((950000 - 2 * squares)) ]; then
                echo bestmove a2
            else
                echo bestmove b1
            fi
            ;;
    esac
done
