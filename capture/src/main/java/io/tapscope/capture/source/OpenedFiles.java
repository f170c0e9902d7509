package io.tapscope.capture.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What the files of a replay were like when it opened them, to tell which one has changed under it. */
final class OpenedFiles {
    private final List<Opened> files = new ArrayList<>();

    private record Opened(Path path, BasicFileAttributes then) {}

    void add(Path file) throws IOException {
        files.add(new Opened(file, Files.readAttributes(file, BasicFileAttributes.class)));
    }

    /** A stream just ends early, and the rest of a mapped page reads as zeros, so no read need have failed. */
    void requireNoneShrank(@Nullable Throwable fault) {
        String file = find((then, now) -> now.size() < then.size());
        if (file != null) {
            throw new InputChangedException(file, fault);
        }
    }

    /** Throws for a read that failed, though framing had passed the same bytes. */
    void blame(Throwable fault) {
        requireNoneShrank(fault);
        String file = find((then, now) -> !now.lastModifiedTime().equals(then.lastModifiedTime()));
        String any = files.size() == 1 ? files.getFirst().path.toString() : "one of the inputs";
        throw new InputChangedException(file != null ? file : any, fault);
    }

    private @Nullable String find(BiPredicate<BasicFileAttributes, BasicFileAttributes> change) {
        for (Opened file : files) {
            BasicFileAttributes now = attributesOf(file.path);
            // A file that was rotated away or deleted is still whole.
            if (now != null && Objects.equals(now.fileKey(), file.then.fileKey()) && change.test(file.then, now)) {
                return file.path.toString();
            }
        }
        return null;
    }

    private static @Nullable BasicFileAttributes attributesOf(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (IOException gone) {
            return null;
        }
    }
}
