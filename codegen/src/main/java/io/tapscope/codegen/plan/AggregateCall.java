package io.tapscope.codegen.plan;

import io.tapscope.codegen.function.Finisher;
import io.tapscope.registry.plugin.AggregateDefinition;
import io.tapscope.registry.plugin.ObjectGrouper;
import io.tapscope.registry.type.Type;
import java.util.List;

/** One aggregate of a query. A FILTER clause is part of its first argument, as a CASE. */
public sealed interface AggregateCall {
    List<Expr> arguments();

    AggregateCall with(List<Expr> others);

    /** The states of one row, which has this place in its stream. */
    List<State> states(List<Expr> place);

    Expr finish(List<State> merged);

    /** Whether its result depends on the order of the rows. */
    boolean dependsOnOrder();

    /** Whether it must even get them in that order. */
    default boolean isUnsplittable() {
        return false;
    }

    default boolean distinct() {
        return false;
    }

    record BuiltIn(AggregateFunction function, Expr argument, boolean distinct, boolean running)
            implements AggregateCall {
        @Override
        public List<Expr> arguments() {
            return List.of(argument);
        }

        @Override
        public AggregateCall with(List<Expr> others) {
            return new BuiltIn(function, others.getFirst(), distinct, running);
        }

        @Override
        public List<State> states(List<Expr> place) {
            return function.states(argument, place).stream()
                    .map(state -> new State(state.merge(), state.columns(), running, null))
                    .toList();
        }

        @Override
        public Expr finish(List<State> merged) {
            return function.finish(merged);
        }

        @Override
        public boolean dependsOnOrder() {
            return function.dependsOnOrder();
        }
    }

    /** One whose state is an accumulator. */
    record Custom(AggregateDefinition aggregate, List<Expr> arguments, List<Expr> resultArguments)
            implements AggregateCall {
        @Override
        public AggregateCall with(List<Expr> others) {
            return new Custom(aggregate, others, resultArguments);
        }

        @Override
        public List<State> states(List<Expr> place) {
            Expr given = Exprs.when(
                    Exprs.allOf(arguments.stream().map(Exprs::isNotNull).toList()), Expr.Constant.TRUE);
            List<Expr> header = List.of(given, Expr.Constant.of(0), new Expr.Constant(Type.STRING, null));
            return List.of(new State(Merge.OBJECT, Exprs.concat(header, arguments), aggregate.running(), aggregate));
        }

        @Override
        public Expr finish(List<State> merged) {
            Expr saved = merged.getFirst().columns().get(ObjectGrouper.COLUMNS_BEFORE_ARGUMENTS - 1);
            return new Expr.Call(Finisher.functionOf(aggregate), Exprs.concat(List.of(saved), resultArguments));
        }

        @Override
        public boolean dependsOnOrder() {
            return aggregate.inOrder();
        }

        @Override
        public boolean isUnsplittable() {
            return aggregate.inOrder();
        }
    }
}
