package io.tapscope.codegen.analyze;

import io.tapscope.capture.feed.FeedField;
import io.tapscope.codegen.function.Finisher;
import io.tapscope.codegen.function.ScalarFunction;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Syntax;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.table.Geo;
import io.tapscope.codegen.table.Library;
import io.tapscope.codegen.table.Prefixes;
import io.tapscope.codegen.table.Table;
import io.tapscope.registry.type.Type;
import java.util.List;

/** The functions that search a file, which their second argument names. */
final class FileFunctions {
    static final List<String> NAMES = List.of(
            "getlpmid", "getv6lpmid", "int_to_string_map", "geo_country", "geo_asn", "geo_as_name", "geo_field");

    private FileFunctions() {}

    static Expr call(Syntax.Call call, List<Expr> arguments, Library library) {
        int count = call.name().equals("geo_field") ? 3 : 2;
        ExpressionAnalyzer.withArguments(call, count, count);
        String file = text(call, arguments, 1);
        if (call.name().equals("int_to_string_map")) {
            List<FeedField> fields = List.of(FeedField.of("number", Type.INT, 0), FeedField.of("text", Type.STRING, 1));
            Table table = QueryException.at(
                    call.arguments().get(1).span(),
                    () -> new Table(library, file, fields, List.of(0), Table.DEFAULT_INTERVAL));
            Expr row =
                    Calls.resolve(call, call.name(), List.of(table.lookup(List.of(0), true)), arguments.subList(0, 1));
            return Expr.Stored.columnsAt(row, table.schema()).get(1);
        }
        ScalarFunction search = QueryException.at(call.arguments().get(1).span(), () -> switch (call.name()) {
            case "geo_country" -> Geo.lookup(library, file, "country.iso_code", Type.STRING);
            case "geo_asn" -> Geo.lookup(library, file, "autonomous_system_number", Type.INT);
            case "geo_as_name" -> Geo.lookup(library, file, "autonomous_system_organization", Type.STRING);
            case "geo_field" -> Geo.lookup(library, file, text(call, arguments, 2), Type.STRING);
            default -> Prefixes.lookup(library, file);
        });
        return Calls.resolve(call, call.name(), List.of(search), arguments.subList(0, 1));
    }

    private static String text(Syntax.Call call, List<Expr> arguments, int index) {
        if (arguments.get(index) instanceof Expr.Constant constant && constant.value() instanceof String bytes) {
            return (String) Finisher.javaValue(Type.STRING, bytes);
        }
        throw new QueryException(call.arguments().get(index).span(), "this must be a string literal");
    }
}
