package io.tapscope.appliance.report;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.source.InputChangedException;
import io.tapscope.registry.memory.LimitException;
import io.tapscope.rts.CaptureException;
import io.tapscope.rts.store.FileFailures;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/** Says what went wrong in a user's terms. */
public final class Failures {
    private Failures() {}

    public static void report(String context, Throwable failure, boolean debug, PrintStream err) {
        err.println("tapscope: " + context + describe(failure));
        if (debug) {
            failure.printStackTrace(err);
        }
    }

    public static String describe(Throwable failure) {
        return switch (failure) {
            case UncheckedIOException wrapped ->
                "cannot write the rows: " + describe(requireNonNull(wrapped.getCause()));
            case IOException plain -> FileFailures.describe(plain);
            case CaptureException _, InputChangedException _, LimitException _ -> String.valueOf(failure.getMessage());
            default -> "internal error: " + failure + "; --debug shows where";
        };
    }
}
