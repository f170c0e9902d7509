package io.tapscope.codegen.analyze;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.codegen.function.Finisher;
import io.tapscope.codegen.parse.Query;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Source;
import io.tapscope.codegen.parse.Span;
import io.tapscope.codegen.parse.Suggestions;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Clocks;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.PacketColumns;
import io.tapscope.codegen.plan.Plan;
import io.tapscope.codegen.plan.Unions;
import io.tapscope.codegen.table.Table;
import io.tapscope.registry.plugin.StreamOperator;
import io.tapscope.registry.protocol.Protocol;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what one source of a FROM clause names. */
final class Sources {
    private final Streams streams;
    private final Definitions definitions;
    private final Surroundings surroundings;

    Sources(Streams streams, Definitions definitions) {
        this.streams = streams;
        this.definitions = definitions;
        surroundings = definitions.surroundings();
    }

    /** The rows of a table, without the numbers of their lines. */
    static Plan rowsOf(Table table) {
        Plan rows = new Plan.TableRows(table);
        return Plan.Project.of(rows, rows.outputs().subList(0, table.schema().size() - 1));
    }

    /** For anything but a join. */
    Relation relation(Source source) {
        Span span = source.span();
        return switch (source) {
            case Source.Aliased aliased -> relation(aliased.source()).alias(aliased.alias());
            case Source.Named named -> named(named);
            case Source.Subquery subquery -> Relation.of(plan(subquery.query()), 0, span, "the subquery");
            case Source.File file ->
                Relation.of(
                        rowsOf(QueryException.at(span, () -> Table.inferred(surroundings.library(), file.path()))),
                        0,
                        span,
                        file.path().replaceAll(".*/|\\..*", ""));
            case Source.Call call -> called(call);
            case Source.Union union ->
                Relation.of(
                        Unions.of(alike(union.members().stream().map(this::plan).toList(), span), -1),
                        0,
                        span,
                        "the union");
            case Source.Merge merge -> Relation.of(merge(merge), 0, span, "the merge");
            case Source.Windowed _ ->
                throw new QueryException(
                        span, "a window can follow only a whole source of a SELECT; move it, or use a subquery");
            case Source.Join _, Source.KindFirst _ -> throw new IllegalArgumentException("a join is no single source");
        };
    }

    private Plan plan(Query query) {
        return new QueryAnalyzer(query, streams, definitions).analyze();
    }

    private Relation named(Source.Named from) {
        String name = from.name();
        Span span = from.span();
        if (name.contains("/")) {
            return Relation.of(
                    new LibraryQueries(definitions).load(name, span),
                    0,
                    span,
                    name.substring(name.lastIndexOf('/') + 1));
        }
        boolean isBare = from.interfaces() == null;
        Plan named = isBare ? streams.find(name, span) : null;
        if (named != null) {
            return Relation.of(named, 0, span, name);
        }
        for (FeedSchema feed : surroundings.feeds()) {
            if (feed.name().equalsIgnoreCase(name)
                    && InterfaceNames.chosen(from.interfaces(), surroundings.interfaces())
                            .isEmpty()) {
                return Relation.of(Plan.Records.of(feed), PacketColumns.PLACE.size(), span, name);
            }
        }
        if (isBare && name.equalsIgnoreCase(CaptureStats.STREAM)) {
            return Relation.of(
                    new Plan.Read(
                            CaptureStats.QUERY,
                            CaptureStats.define(surroundings).plan()),
                    0,
                    span,
                    name);
        }
        PacketStream builtIn = surroundings.feeds().isEmpty() ? PacketStream.named(name) : null;
        Protocol protocol = builtIn == null && surroundings.feeds().isEmpty()
                ? surroundings.extensions().protocol(name)
                : null;
        if (protocol != null) {
            return new ProtocolSources(definitions)
                    .decode(protocol, packets(PacketStream.ALL.getFirst(), from), List.of(), span);
        }
        if (builtIn == null) {
            List<String> known = new ArrayList<>(isBare ? streams.names() : List.of());
            known.addAll(
                    surroundings.feeds().isEmpty()
                            ? Stream.concat(
                                            PacketStream.ALL.stream().map(PacketStream::name),
                                            surroundings.extensions().protocols().stream()
                                                    .map(Protocol::name))
                                    .toList()
                            : surroundings.feeds().stream()
                                    .map(FeedSchema::name)
                                    .toList());
            known.addAll(isBare ? List.of(CaptureStats.STREAM) : List.of());
            if (!isBare && known.stream().anyMatch(name::equalsIgnoreCase)) {
                throw new QueryException(span, "a feed has no interfaces; write just " + name);
            }
            throw new QueryException(
                    span,
                    "unknown stream '" + name + "'"
                            + Suggestions.remedy(name, known, "the streams are " + String.join(", ", known)));
        }
        return packets(builtIn, from);
    }

    private Relation packets(PacketStream stream, Source.Named from) {
        return Relation.of(
                Plan.Scan.of(stream, InterfaceNames.chosen(from.interfaces(), surroundings.interfaces())),
                PacketColumns.UNNAMED,
                from.span(),
                from.name());
    }

    private Relation called(Source.Call call) {
        if (call.function().equalsIgnoreCase(ProtocolSources.DEFRAG)) {
            return ProtocolSources.defragment(relation(call.input()), call);
        }
        Protocol protocol = call.function().equalsIgnoreCase("journal")
                ? null
                : surroundings.extensions().protocol(call.function());
        return protocol == null
                ? Relation.of(call(call), 0, call.span(), call.function())
                : new ProtocolSources(definitions)
                        .decode(protocol, relation(call.input()), call.arguments(), call.span());
    }

    private Plan call(Source.Call call) {
        if (call.function().equalsIgnoreCase("journal")
                && call.input() instanceof Source.Named query
                && call.arguments().isEmpty()) {
            return Plan.Feed.of(
                    query.name(),
                    QueryException.at(
                            query.span(), () -> surroundings.journals().schemaOf(query.name())));
        }
        StreamOperator operator = surroundings.extensions().operator(call.function());
        if (operator == null) {
            throw new QueryException(
                    call.span(),
                    "unknown operator " + call.function()
                            + Suggestions.remedy(
                                    call.function(),
                                    surroundings.extensions().operatorNames(),
                                    "there are spirit, braid, awsom, journal(name), defrag(STREAM),"
                                            + " the layer-7 streams, and those that a --plugin adds"));
        }
        List<Object> arguments = call.arguments().stream().map(this::literal).toList();
        Plan input = relation(call.input()).visible();
        return QueryException.at(call.span(), () -> OperatorCalls.apply(operator, input, arguments));
    }

    private Object literal(Syntax syntax) {
        Expr value = new RowScope(List.of(), List.of(), List.of(), definitions)
                .expressions()
                .analyze(syntax);
        if (value instanceof Expr.Constant constant && constant.value() != null) {
            return Finisher.javaValue(constant.type(), constant.value());
        }
        throw new QueryException(syntax.span(), "this must be a literal, and not NULL");
    }

    private Plan merge(Source.Merge merge) {
        if (merge.columns().size() != merge.inputs().size()) {
            throw new QueryException(
                    merge.span(), "MERGE names one column for each input, as in MERGE A.time : B.time FROM a A, b B");
        }
        List<Plan> inputs = new ArrayList<>();
        int place = -1;
        for (int i = 0; i < merge.inputs().size(); i++) {
            Relation relation = relation(merge.inputs().get(i));
            Syntax written = merge.columns().get(i);
            Expr column =
                    new RowScope(List.of(), relation, definitions).expressions().analyze(written);
            if (!(column instanceof Expr.Input input)
                    || !input.ordering().isOrdered()
                    || (i > 0 && input.index() != place)) {
                throw new QueryException(
                        written.span(), "MERGE needs an ordered column, in the same place in each input");
            }
            place = input.index();
            inputs.add(relation.with(Clocks.following(relation.plan(), List.of(input)))
                    .visible());
        }
        List<Plan> alike = alike(inputs, merge.span());
        if (!Unions.movesAlike(alike, place)) {
            throw new QueryException(merge.span(), "the columns of a MERGE must all increase, or all decrease");
        }
        return Unions.of(alike, place);
    }

    /** Converts the columns in each place to one type. */
    private static List<Plan> alike(List<Plan> inputs, Span span) {
        List<String> names =
                inputs.getFirst().outputs().stream().map(Expr.Input::name).toList();
        List<List<Expr>> values = new ArrayList<>();
        for (Plan input : inputs) {
            if (input.outputs().size() != names.size()) {
                throw new QueryException(
                        span,
                        "the inputs have " + names.size() + " and "
                                + input.outputs().size() + " columns; select the same in each");
            }
            values.add(new ArrayList<>(input.outputs().stream()
                    .map(column -> input instanceof Plan.Project project
                                    && project.values().get(column.index()) instanceof Expr.Constant constant
                            ? constant
                            : (Expr) column)
                    .toList()));
        }
        for (int column = 0; column < names.size(); column++) {
            int place = column;
            List<Expr> unified = Coercions.unify(
                    values.stream().map(row -> row.get(place)).toList(),
                    Collections.nCopies(inputs.size(), new Syntax.Name(span, null, names.get(column))),
                    "fill column " + names.get(column) + " by mixing",
                    span);
            IntStream.range(0, inputs.size()).forEach(i -> values.get(i).set(place, unified.get(i)));
        }
        return IntStream.range(0, inputs.size())
                .<Plan>mapToObj(i -> Plan.Project.of(inputs.get(i), names, values.get(i)))
                .toList();
    }
}
