package io.tapscope.highlevel.window;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a relation over windows up to date, and reports it step by step, as CQL defines. The rows of all inputs enter
 * their windows in the order of their {@link Moment}s, and each change passes up through the {@link Stage}s. Those of
 * one moment are one step.
 */
public final class UpdateNode implements Node<TupleBatch> {
    /** What follows each row that it gives: the second of its step. */
    public static final Schema SECOND =
            new Schema(List.of(new Column("window_end", Type.INT, false, Long.SIZE, Ordering.NONE)), 0);

    private final Arrivals[] inputs;
    private final Stage relation;
    private final Stage[] stages;
    private final StreamKind kind;
    private final Report report;
    private final NodeContext context;
    private final Moment step = new Moment();
    private final Moment next = new Moment();
    private int mostEarlySteps;
    private Parameters parameters;
    private boolean inStep;
    private boolean hasStepped;

    /** A twin reports nothing but the relation that it has at the end. */
    private boolean isTwin;

    /** When it ends or restarts, its ranges of time take up to {@code mostEarlySteps}, with that of the last rows. */
    public UpdateNode(
            List<Arrivals> inputs,
            Stage relation,
            Schema schema,
            StreamKind kind,
            int mostEarlySteps,
            NodeContext context) {
        this.inputs = inputs.toArray(Arrivals[]::new);
        this.relation = relation;
        this.kind = kind;
        this.mostEarlySteps = mostEarlySteps;
        this.context = context;
        parameters = context.parameters();
        stages = relation.withInputs().toArray(Stage[]::new);
        report = new Report(schema, context);
        relation.reportTo((row, times) -> kind == StreamKind.RSTREAM || isTwin || report.accept(row, times));
    }

    @Override
    public void accept(TupleBatch batch) {
        accept(0, batch);
    }

    @Override
    public void accept(int input, TupleBatch batch) {
        if (inputs.length == 1) {
            inputs[0].window().foresee(batch);
        }
        for (int i = 0; i < batch.size(); i++) {
            inputs[input].add(batch.row(i), inputs.length == 1);
        }
        // With several inputs, only a heartbeat shows that the tables among them are complete.
        if (inputs.length == 1) {
            advance(0);
        }
    }

    @Override
    public void accept(Command command) {
        boolean isSetBack = command instanceof Command.StepBack
                || (command instanceof Command.Heartbeat beat && isSetBackBy(beat.clockNanos()));
        if (isSetBack || command instanceof Command.End || context.restartsAt(command)) {
            // The windows outlast a step of the clock, so the ranges must run empty.
            advance(isSetBack ? Integer.MAX_VALUE : mostEarlySteps);
            Arrays.stream(inputs).forEach(Arrivals::forgetTime);
        }
        if (context.restartsAt(command)) {
            stores().forEach(Store::clear);
        }
        for (Arrivals input : inputs) {
            input.follow(command);
        }
        boolean restates = takesNewValues(command) && hasStepped && kind != StreamKind.RSTREAM && relation.canReplay();
        if (restates) {
            Arrays.stream(stages).forEach(Stage::endStep);
            relation.replay((row, times) -> report.accept(row, -times));
        }
        for (Stage stage : stages) {
            stage.follow(command);
        }
        if (restates) {
            relation.replay(report);
        }
        if (command instanceof Command.Heartbeat) {
            advance(0);
        } else if (command instanceof Command.End && isTwin && hasStepped) {
            reportAll();
            report.flush();
        }
        context.output().accept(command);
    }

    @Override
    public boolean copyTo(Node<TupleBatch> twin) {
        if (!relation.canReplay()) {
            return false;
        }
        UpdateNode other = (UpdateNode) twin;
        Iterator<Store> copies = other.stores().iterator();
        stores().forEach(store -> store.copyTo(copies.next()));
        for (int i = 0; i < inputs.length; i++) {
            inputs[i].copyTo(other.inputs[i]);
        }
        other.step.at(step);
        other.inStep = inStep;
        other.hasStepped = hasStepped;
        other.mostEarlySteps = 1;
        other.isTwin = true;
        return true;
    }

    /** Takes the steps that no row can come before any more. With any {@code earlySteps}, the inputs end here. */
    private void advance(int earlySteps) {
        boolean end = earlySteps > 0;
        for (Arrivals input = earliest(); input != null; input = earliest()) {
            boolean continues = inStep && !step.isBefore(next) && !next.isBefore(step);
            if (!continues && (end ? !hasRows() && --earlySteps == 0 : mayBeOvertaken(next))) {
                break;
            }
            if (!continues) {
                endStep();
                step.at(next);
                inStep = true;
            }
            input.advance();
        }
        if (end || !mayGrow()) {
            endStep();
        }
        report.flush();
    }

    /** The input that has something to do first, whose moment it leaves in {@link #next}. */
    private @Nullable Arrivals earliest() {
        Arrivals first = null;
        for (Arrivals input : inputs) {
            Moment moment = input.next();
            if (moment != null && (first == null || moment.isBefore(next))) {
                first = input;
                next.at(moment);
            }
        }
        return first;
    }

    private boolean mayBeOvertaken(Moment moment) {
        for (Arrivals input : inputs) {
            if (!input.isTable() && !input.hasRows() && input.horizon().isBefore(moment)) {
                return true;
            }
        }
        return false;
    }

    private boolean mayGrow() {
        for (Arrivals input : inputs) {
            if (input.mayAddTo(step)) {
                return true;
            }
        }
        return false;
    }

    /** Emptying the partitions that a row has ended is a further step. */
    private void endStep() {
        while (inStep) {
            for (Stage stage : stages) {
                stage.endStep();
            }
            if (!isTwin && kind == StreamKind.RSTREAM) {
                reportAll();
            } else if (!isTwin) {
                report.emit(kind == StreamKind.ISTREAM ? 1 : -1, step.second);
            }
            hasStepped = true;
            inStep = false;
            for (Arrivals input : inputs) {
                inStep |= input.window().punctuate();
            }
        }
    }

    /** Those can change the result although no row comes or goes. The next step reports how. */
    private boolean takesNewValues(Command command) {
        Parameters before = parameters;
        parameters = command instanceof Command.Change change ? before.updated(change.changed()) : before;
        return !parameters.equals(before) && !context.restartsAt(command);
    }

    private void reportAll() {
        relation.replay(report);
        report.emit(1, step.second);
    }

    private boolean hasRows() {
        return Arrays.stream(inputs).anyMatch(Arrivals::hasRows);
    }

    private boolean isSetBackBy(long clockNanos) {
        return Arrays.stream(inputs).anyMatch(input -> input.isSetBackBy(clockNanos));
    }

    private List<Store> stores() {
        return Arrays.stream(stages).flatMap(stage -> stage.stores().stream()).toList();
    }
}
