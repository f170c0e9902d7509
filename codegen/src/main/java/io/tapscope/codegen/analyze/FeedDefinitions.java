package io.tapscope.codegen.analyze;

import io.tapscope.capture.feed.FeedField;
import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.codegen.parse.FieldDeclaration;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.QueryLimits;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.parse.ScriptParser;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Statement;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.DeclaredType;
import io.tapscope.codegen.plan.Facts;
import io.tapscope.codegen.table.Library;
import io.tapscope.codegen.table.Table;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Checks the fields of PROTOCOL, STREAM and WATCHLIST. */
public final class FeedDefinitions {
    private static final Map<String, Long> UNITS =
            Map.of("seconds", 1_000_000_000L, "milliseconds", 1_000_000L, "microseconds", 1000L, "nanoseconds", 1L);
    private static final Pattern ORDER = Pattern.compile(
            "(strictly_)?(banded_)?(increasing|decreasing|nondecreasing|nonincreasing)(_in_group)?|banded");
    private static final Pattern POSITION = Pattern.compile("(?i)get_csv_[a-z0-9]+_pos([1-9][0-9]{0,3})");
    private static final List<String> OTHER_ATTRIBUTES = List.of("key", "required", "snap_len");

    private FeedDefinitions() {}

    /** The feeds in the order of their numbers. */
    public static List<FeedSchema> of(Script schema) {
        Map<String, FieldDeclaration.Feed> written = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<FieldDeclaration.Feed> all = ScriptParser.parseSchema(schema);
        for (FieldDeclaration.Feed feed : all) {
            if (written.put(feed.name(), feed) != null) {
                throw new QueryException(feed.span(), feed.name() + " is defined twice");
            }
        }
        List<FeedSchema> feeds = new ArrayList<>();
        for (FieldDeclaration.Feed feed : all) {
            Set<FieldDeclaration> declared = new LinkedHashSet<>();
            inherit(feed, written, new ArrayList<>(), new HashSet<>(), declared);
            feeds.add(withClock(
                    feed.name(), feeds.size(), List.copyOf(declared), fields(List.copyOf(declared), feed.span())));
        }
        return feeds;
    }

    static Table watchlist(Statement statement, Library library) {
        Statement.Option file = statement.option("filename");
        Statement.Option refresh = statement.option("refresh_interval");
        if (file == null) {
            throw new QueryException(
                    statement.span(), "a WATCHLIST needs its file, as in DEFINE { filename 'hosts.csv'; }");
        }
        if (refresh != null && !refresh.value().matches("[0-9]{1,8}")) {
            throw new QueryException(refresh.span(), "refresh_interval is a number of seconds");
        }
        List<FieldDeclaration> declared = statement.watchlist();
        List<FeedField> fields = fields(declared, statement.span()).stream()
                .map(field -> new FeedField(
                        field.column().with(Ordering.NONE).orNull(),
                        field.typeName(),
                        field.lowest(),
                        field.highest(),
                        field.position()))
                .toList();
        List<Integer> key = IntStream.range(0, declared.size())
                .filter(i -> declared.get(i).attributes().stream()
                        .anyMatch(attribute -> attribute.name().equals("key")))
                .boxed()
                .toList();
        Duration interval =
                refresh == null ? Table.DEFAULT_INTERVAL : Duration.ofSeconds(Long.parseLong(refresh.value()));
        return QueryException.at(file.span(), () -> new Table(library, file.value(), fields, key, interval));
    }

    private static void inherit(
            FieldDeclaration.Feed feed,
            Map<String, FieldDeclaration.Feed> written,
            List<String> underWay,
            Set<String> done,
            Set<FieldDeclaration> fields) {
        underWay.add(feed.name());
        for (Syntax.Name name : done.add(feed.name()) ? feed.parents() : List.<Syntax.Name>of()) {
            FieldDeclaration.Feed parent = written.get(name.name());
            if (parent == null || underWay.contains(parent.name()) || underWay.size() > QueryLimits.MAX_DEPTH) {
                throw new QueryException(
                        name.span(),
                        parent == null ? "there is no PROTOCOL " + name.name() : name.name() + " inherits from itself");
            }
            inherit(parent, written, underWay, done, fields);
        }
        underWay.removeLast();
        fields.addAll(feed.fields());
    }

    private static List<FeedField> fields(List<FieldDeclaration> declared, Span whole) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (FieldDeclaration field : declared) {
            if (!names.add(field.name())) {
                throw new QueryException(field.span(), "there is another field named " + field.name());
            }
        }
        List<FeedField> fields = new ArrayList<>();
        for (FieldDeclaration field : declared) {
            DeclaredType type = DeclaredType.named(field.type(), field.span());
            Ordering ordering = orderingOf(field, names);
            if (ordering.direction() != 0 && (!type.type().isNumber() || type.type() == Type.BOOL)) {
                throw new QueryException(field.span(), "only a number can be declared ordered");
            }
            Column column = new Facts(!ordering.isOrdered(), type.lowest(), type.highest())
                    .column(field.name(), type.type(), ordering);
            fields.add(new FeedField(column, type.name(), type.lowest(), type.highest(), positionOf(field, type)));
        }
        if (fields.size() > QueryLimits.MAX_COLUMNS
                || fields.stream().allMatch(field -> field.position() == FeedField.SYSTEM_TIME)) {
            throw new QueryException(
                    whole, "this needs from 1 to " + QueryLimits.MAX_COLUMNS + " fields that come from its lines");
        }
        return fields;
    }

    private static int positionOf(FieldDeclaration field, DeclaredType type) {
        String accessor = Objects.requireNonNullElse(field.accessor(), field.name());
        Matcher position = POSITION.matcher(accessor);
        if (field.accessor() != null && position.matches()) {
            return Integer.parseInt(position.group(1)) - 1;
        }
        if (accessor.equalsIgnoreCase("get_system_time") && type.type() == Type.INT && type.highest() > 0xffff) {
            return FeedField.SYSTEM_TIME;
        }
        if (!accessor.equalsIgnoreCase(field.name())) {
            throw new QueryException(
                    field.span(),
                    "unknown accessor " + accessor + "; write one like get_csv_uint_pos1, or leave it out");
        }
        return FeedField.BY_NAME;
    }

    private static Ordering orderingOf(FieldDeclaration field, Set<String> names) {
        Ordering ordering = Ordering.NONE;
        double band = 0;
        for (FieldDeclaration.Attribute attribute : field.attributes()) {
            String name = attribute.name();
            if (ORDER.matcher(name).matches()) {
                if (name.contains("banded") == (attribute.number() == null)
                        || name.endsWith("group") == attribute.group().isEmpty()
                        || !names.containsAll(attribute.group())) {
                    throw new QueryException(
                            attribute.span(),
                            "write banded_increasing(WIDTH), or increasing_in_group(FIELD,"
                                    + " ...) with fields of this stream");
                }
                band = attribute.number() == null ? band : attribute.number();
                int direction = name.matches(".*nonincreasing.*|(?!.*nondecreasing).*decreasing.*") ? -1 : 1;
                ordering = name.equals("banded") && ordering.direction() != 0
                        ? ordering
                        : new Ordering(direction, name.startsWith("strictly"), 0, attribute.group());
            } else if (!UNITS.containsKey(name) && !OTHER_ATTRIBUTES.contains(name) && !name.startsWith("subtype_")) {
                List<String> known = List.of(
                        "increasing",
                        "decreasing",
                        "strictly_increasing",
                        "banded_increasing",
                        "increasing_in_group",
                        "milliseconds",
                        "key");
                throw new QueryException(
                        attribute.span(),
                        "unknown attribute " + name
                                + Suggestions.remedy(name, known, "some are " + String.join(", ", known)));
            }
        }
        return ordering.withBand(band);
    }

    /** The clock is the first field that is sorted or, failing that, banded. Rows are put in its order. */
    private static FeedSchema withClock(
            String name, int number, List<FieldDeclaration> declared, List<FeedField> fields) {
        List<Ordering> orders =
                fields.stream().map(field -> field.column().ordering()).toList();
        int clock = IntStream.concat(
                        IntStream.range(0, orders.size())
                                .filter(i -> orders.get(i).isSorted()),
                        IntStream.range(0, orders.size())
                                .filter(i -> orders.get(i).isOrdered()))
                .findFirst()
                .orElse(-1);
        if (clock < 0) {
            return new FeedSchema(name, number, fields, -1, 1);
        }
        boolean wide = fields.get(clock).typeName().matches("llong|ullong|bigint");
        long unit = declared.get(clock).attributes().stream()
                .map(attribute -> UNITS.get(attribute.name()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(wide ? 1L : 1_000_000_000L);
        List<FeedField> kept = new ArrayList<>(fields);
        for (int i = 0; i < kept.size() && !orders.get(clock).isSorted(); i++) {
            FeedField field = kept.get(i);
            // Sorting by a banded clock moves rows, and the other orders with them.
            kept.set(
                    i,
                    i == clock
                            ? field
                            : new FeedField(
                                    field.column().with(Ordering.NONE),
                                    field.typeName(),
                                    field.lowest(),
                                    field.highest(),
                                    field.position()));
        }
        return new FeedSchema(name, number, kept, clock, unit);
    }
}
