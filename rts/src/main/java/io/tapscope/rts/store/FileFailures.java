package io.tapscope.rts.store;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Adds the reason to those failures whose message is only a file's name. */
public final class FileFailures {
    private FileFailures() {}

    public static String describe(IOException failure) {
        return switch (failure) {
            case NoSuchFileException missing -> missing.getFile() + ": no such file or directory";
            case AccessDeniedException denied -> denied.getFile() + ": permission denied";
            case FileAlreadyExistsException taken ->
                taken.getFile() + " exists already; move it away, or write somewhere else";
            default -> String.valueOf(failure.getMessage());
        };
    }
}
