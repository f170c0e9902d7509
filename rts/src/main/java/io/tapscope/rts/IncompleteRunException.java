package io.tapscope.rts;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.source.InputProblem;
import java.util.stream.Stream;

/** A run delivered what it could, but an input was damaged or a query failed. */
public final class IncompleteRunException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Summary summary;

    IncompleteRunException(Summary summary) {
        super(
                describe(summary),
                summary.failures().isEmpty()
                        ? null
                        : summary.failures().getFirst().cause());
        this.summary = summary;
    }

    public Summary summary() {
        return summary;
    }

    private static String describe(Summary summary) {
        return Stream.concat(
                        summary.problems().stream()
                                .filter(InputProblem::isError)
                                .map(InputProblem::toString),
                        summary.failures().stream()
                                .map(failure -> "query " + failure.query() + " stopped: "
                                        + failure.cause().getMessage()))
                .collect(joining("; "));
    }
}
