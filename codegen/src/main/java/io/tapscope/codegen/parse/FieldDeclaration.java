package io.tapscope.codegen.parse;

import static java.util.stream.Collectors.joining;

import io.tapscope.codegen.parse.grammar.GsqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column of a PROTOCOL, a STREAM or a WATCHLIST, as written. */
public record FieldDeclaration(
        Span span, String type, String name, @Nullable String accessor, List<Attribute> attributes) {

    /** Its name is in lower case, with its words joined by underscores. */
    public record Attribute(
            Span span, String name, @Nullable Double number, List<String> group) {}

    /** A PROTOCOL or a STREAM. */
    public record Feed(Span span, String name, List<Syntax.Name> parents, List<FieldDeclaration> fields) {}

    static List<FieldDeclaration> listOf(GsqlParser.FieldsContext context, ExpressionBuilder expressions) {
        List<FieldDeclaration> fields = new ArrayList<>();
        for (GsqlParser.FieldContext field : context.field()) {
            List<GsqlParser.AttributeContext> attributes =
                    field.attributes() == null ? List.of() : field.attributes().attribute();
            fields.add(new FieldDeclaration(
                    expressions.span(field),
                    ExpressionBuilder.name(field.type),
                    ExpressionBuilder.name(field.title),
                    field.accessor == null ? null : ExpressionBuilder.name(field.accessor),
                    attributes.stream()
                            .map(attribute -> attribute(attribute, expressions))
                            .toList()));
        }
        return fields;
    }

    private static Attribute attribute(GsqlParser.AttributeContext context, ExpressionBuilder expressions) {
        return new Attribute(
                expressions.span(context),
                context.words.stream()
                        .map(ExpressionBuilder::name)
                        .collect(joining("_"))
                        .toLowerCase(Locale.ROOT),
                context.number != null && expressions.literal(context.number).value() instanceof Number number
                        ? number.doubleValue()
                        : null,
                context.group.stream().map(ExpressionBuilder::name).toList());
    }
}
