package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.TupleBatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Brings several streams to one node. It gets each one's rows, and their commands as if they were a single stream. */
public final class Junction {
    private static final long ENDED = Long.MAX_VALUE;

    private final Node<TupleBatch> node;
    private final long[] clocks;
    private final List<Awaited> changes = new ArrayList<>();
    private long announced;

    /** A change that has come on some inputs, the first time when that input's clock was at {@code atNanos}. */
    private record Awaited(Command.Change change, long atNanos, BitSet seen) {}

    private Junction(Node<TupleBatch> node, int inputs) {
        this.node = node;
        clocks = new long[inputs];
    }

    /** Where each of a node's inputs is to be sent. */
    public static List<Receiver<TupleBatch>> portsOf(Node<TupleBatch> node, int inputs) {
        return inputs == 1
                ? List.of(node)
                : IntStream.range(0, inputs)
                        .mapToObj(new Junction(node, inputs)::input)
                        .toList();
    }

    private Receiver<TupleBatch> input(int input) {
        return new Receiver<>() {
            @Override
            public void accept(TupleBatch batch) {
                node.accept(input, batch);
            }

            @Override
            public void accept(Command command) {
                if (clocks[input] != ENDED) {
                    follow(input, command);
                }
            }
        };
    }

    private void follow(int input, Command command) {
        switch (command) {
            case Command.Heartbeat beat -> clocks[input] = Math.min(beat.clockNanos(), ENDED - 1);
            case Command.End _ -> clocks[input] = ENDED;
            case Command.Change change -> await(change, input);
            case Command.Sampling _, Command.Flush _ -> {}
            case Command.StepBack _ -> {
                clocks[input] = 0;
                announced = 0;
                node.accept(command);
            }
        }
        long clock = ENDED;
        for (long inputClock : clocks) {
            clock = Math.min(clock, inputClock);
        }
        // An input that started after a change never brings it, but then its clock passes it.
        while (!changes.isEmpty()
                && (changes.getFirst().seen.cardinality() == clocks.length || clock > changes.getFirst().atNanos)) {
            node.accept(changes.removeFirst().change);
        }
        if (clock != announced) {
            announced = clock;
            node.accept(clock == ENDED ? Command.END : new Command.Heartbeat(clock));
        }
    }

    private void await(Command.Change change, int input) {
        for (Awaited awaited : changes) {
            if (awaited.change.equals(change) && !awaited.seen.get(input)) {
                awaited.seen.set(input);
                return;
            }
        }
        changes.add(new Awaited(change, clocks[input], new BitSet()));
        changes.getLast().seen.set(input);
    }
}
