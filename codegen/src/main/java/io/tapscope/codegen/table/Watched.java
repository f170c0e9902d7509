package io.tapscope.codegen.table;

import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.registry.memory.LimitException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a file holds. A new version replaces the old one whole, and only if all of it can be read. */
public final class Watched<T> implements Supplier<T> {
    private final String name;
    private final Supplier<Path> place;
    private final Duration interval;
    private final Function<byte[], T> parser;
    private final Map<ScalarFunction, ScalarFunction> functions =
            new TreeMap<>(Comparator.comparing(function -> function.name() + function.result()));
    private volatile T current;
    private volatile List<Object> readStamp;
    private List<Object> seenStamp;
    private long lookedNanos = System.nanoTime();

    Watched(String name, Supplier<Path> place, Duration interval, Function<byte[], T> parser) {
        this.name = name;
        this.place = place;
        this.interval = interval;
        this.parser = parser;
        readStamp = stampOf(place);
        seenStamp = readStamp;
        current = parse(name, Library.read(name, place.get()), parser);
    }

    public String name() {
        return name;
    }

    @Override
    public T get() {
        return current;
    }

    /** The first function over this file with that name and result, so that equal calls are equal expressions. */
    synchronized ScalarFunction shared(ScalarFunction function) {
        return functions.computeIfAbsent(function, _ -> function);
    }

    boolean hasChanged() {
        return !stampOf(place).equals(readStamp);
    }

    /** A file must look the same twice in a row, and again once it is read, since it may be half written. */
    void refresh(Consumer<String> notices) {
        if (System.nanoTime() - lookedNanos < interval.toNanos() / 2) {
            return;
        }
        lookedNanos = System.nanoTime();
        List<Object> stamp = stampOf(place);
        boolean settled = stamp.equals(seenStamp);
        seenStamp = stamp;
        if (!settled || stamp.equals(readStamp)) {
            return;
        }
        try {
            byte[] bytes = Library.read(name, place.get());
            if (bytes.length == 0) {
                throw new IllegalArgumentException(
                        name + " is empty; to empty a table, leave its header or a blank line");
            }
            T next = parse(name, bytes, parser);
            if (stampOf(place).equals(stamp)) {
                current = next;
            }
        } catch (IllegalArgumentException | LimitException | OutOfMemoryError unfit) {
            notices.accept(unfit.getMessage() + "; its last version stays in force");
        }
        readStamp = stamp;
    }

    private static <T> T parse(String name, byte[] bytes, Function<byte[], T> parser) {
        try {
            return parser.apply(bytes);
        } catch (IllegalArgumentException unfit) {
            throw new IllegalArgumentException(name + ": " + unfit.getMessage(), unfit);
        }
    }

    private static List<Object> stampOf(Supplier<Path> place) {
        try {
            BasicFileAttributes file = Files.readAttributes(place.get(), BasicFileAttributes.class);
            return List.of(file.lastModifiedTime(), file.size(), String.valueOf(file.fileKey()));
        } catch (IOException | IllegalArgumentException gone) {
            return List.of();
        }
    }
}
