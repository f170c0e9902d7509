package io.tapscope.rts;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.codegen.parse.QueryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The feeds of a source, and which of them each input holds. */
final class Feeds {
    final List<FeedSchema> all;
    private final List<Choice> choices = new ArrayList<>();

    private static final class Choice implements Supplier<FeedSchema> {
        final String input;
        volatile @Nullable FeedSchema feed;

        Choice(String input, @Nullable FeedSchema feed) {
            this.input = input;
            this.feed = feed;
        }

        @Override
        public FeedSchema get() {
            return requireNonNull(feed);
        }
    }

    Feeds(List<FeedSchema> all) {
        this.all = all;
    }

    /** What an input holds: the feed that is {@code named} for it, that its file is named after, or the only one. */
    Supplier<FeedSchema> of(String input, @Nullable String named) {
        FeedSchema feed = find(named != null ? named : stem(input));
        if (feed == null && named != null) {
            throw new IllegalArgumentException("the schema has no feed " + named + "; it has " + names(all));
        }
        choices.add(new Choice(input, feed == null && all.size() == 1 ? all.getFirst() : feed));
        return choices.getLast();
    }

    /** The same for a file at or below a given path, whose name counts if the file's own is that of no feed. */
    Supplier<FeedSchema> of(Path given, Path file, @Nullable String named) {
        return of((find(stem(file.toString())) != null ? file : given).toString(), named);
    }

    /** Gives the inputs that are still open the one feed that the queries read and that has no input yet. */
    void settle(List<FeedSchema> read) {
        List<FeedSchema> lacking = read.stream()
                .filter(feed -> choices.stream().noneMatch(choice -> feed.equals(choice.feed)))
                .toList();
        List<FeedSchema> candidates = lacking.isEmpty() ? read : lacking;
        for (Choice choice : choices) {
            if (choice.feed == null && candidates.size() != 1) {
                throw new QueryException("which feed does " + choice.input + " hold? Name one of " + names(all)
                        + ", as in " + all.getFirst().name() + "=" + choice.input);
            }
            choice.feed = choice.feed == null ? candidates.getFirst() : choice.feed;
        }
        for (FeedSchema feed : read) {
            if (!choices.isEmpty() && choices.stream().noneMatch(choice -> feed.equals(choice.feed))) {
                throw new QueryException(
                        "no input holds " + feed.name() + "; name one, as in -r " + feed.name() + "=FILE");
            }
        }
    }

    /** How much longer than the slack a window must wait for the rows that the declarations allow. */
    Duration band() {
        return all.stream().map(FeedSchema::band).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }

    private static String names(List<FeedSchema> feeds) {
        return feeds.stream().map(FeedSchema::name).collect(joining(", "));
    }

    private @Nullable FeedSchema find(String name) {
        return all.stream()
                .filter(feed -> feed.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    private static String stem(String path) {
        return path.replaceAll(".*/|\\..*", "");
    }
}
