package io.tapscope.appliance.report;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.LimitException;
import io.tapscope.rts.CaptureException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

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
            case NoSuchFileException missing -> missing.getFile() + ": no such file or directory";
            case AccessDeniedException denied -> denied.getFile() + ": permission denied";
            case FileAlreadyExistsException taken ->
                taken.getFile() + " exists already; move it away, or write somewhere else";
            case IOException _, CaptureException _, LimitException _ -> String.valueOf(failure.getMessage());
            default -> "internal error: " + failure + "; --debug shows where";
        };
    }
}
