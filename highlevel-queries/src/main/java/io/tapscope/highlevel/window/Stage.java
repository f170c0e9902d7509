package io.tapscope.highlevel.window;

import io.tapscope.registry.node.Command;
import java.util.List;
import java.util.stream.Stream;

/** A relation inside an {@link UpdateNode}, which tells its one reader of each change. */
public abstract class Stage {
    private final List<Stage> inputs;
    private Changes reader = (_, _) -> false;

    Stage(List<Stage> inputs) {
        this.inputs = inputs;
    }

    /** This stage and all below it, each after its inputs. */
    final List<Stage> withInputs() {
        return Stream.concat(inputs.stream().flatMap(input -> input.withInputs().stream()), Stream.of(this))
                .toList();
    }

    final void reportTo(Changes changes) {
        reader = changes;
    }

    final boolean report(long row, long times) {
        return reader.accept(row, times);
    }

    /** Gives all rows that it has between two steps. */
    abstract void replay(Changes to);

    /** Whether the rows for a {@link #replay} are kept. */
    boolean canReplay() {
        return inputs.stream().allMatch(Stage::canReplay);
    }

    /** Reports what it has held back. Its inputs have done so. */
    void endStep() {}

    void follow(Command command) {}

    /** All of its state. */
    List<Store> stores() {
        return List.of();
    }
}
