package io.tapscope.codegen.parse;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import io.tapscope.codegen.parse.grammar.GsqlParser;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the syntax of expressions from ANTLR's parse tree. */
final class ExpressionBuilder {
    private final Script script;
    private int depth;

    ExpressionBuilder(Script script) {
        this.script = script;
    }

    static String name(GsqlParser.NameContext context) {
        return unquoted(context);
    }

    static String unquoted(ParserRuleContext word) {
        return word.start.getType() == GsqlLexer.QUOTED_NAME ? Literals.unquote(word.getText()) : word.getText();
    }

    Span span(ParserRuleContext context) {
        return new Span(script, context.start.getStartIndex(), context.stop.getStopIndex() + 1);
    }

    Span span(Token token) {
        return SyntaxErrors.span(script, token);
    }

    Syntax.Literal literal(Token token) {
        return Literals.parse(SyntaxErrors.span(script, token), token);
    }

    Syntax build(GsqlParser.ExpressionContext context) {
        List<Syntax> alternatives = new ArrayList<>();
        for (GsqlParser.ConjunctionContext conjunction : context.conjunction()) {
            List<Syntax> conditions = new ArrayList<>();
            for (GsqlParser.NegationContext negation : conjunction.negation()) {
                conditions.add(negation(negation));
            }
            alternatives.add(conditions.size() == 1 ? conditions.getFirst() : call(conjunction, "AND", conditions));
        }
        return alternatives.size() == 1 ? alternatives.getFirst() : call(context, "OR", alternatives);
    }

    private Syntax negation(GsqlParser.NegationContext context) {
        return context.NOT() == null
                ? predicate(context.predicate())
                : Syntax.Call.of(span(context), "NOT", negation(context.negation()));
    }

    private Syntax predicate(GsqlParser.PredicateContext context) {
        List<Syntax> operands = new ArrayList<>();
        for (GsqlParser.TermContext term : context.term()) {
            operands.add(term(term));
        }
        String name;
        if (context.comparison != null) {
            name = context.comparison.getText().replace("!=", "<>").replace("==", "=");
        } else if (context.IS() != null) {
            name = "IS NULL";
        } else if (context.BETWEEN() != null) {
            name = "BETWEEN";
        } else if (context.like != null) {
            name = context.like.getText().toUpperCase(Locale.ROOT);
        } else if (context.IN() != null) {
            name = "IN";
            operands.addAll(context.network == null ? arguments(context.arguments()) : List.of(atom(context.network)));
        } else {
            return operands.getFirst();
        }
        Syntax test = call(context, name, operands);
        return context.NOT() == null ? test : Syntax.Call.of(span(context), "NOT", test);
    }

    Syntax.Name column(GsqlParser.NameContext context) {
        return new Syntax.Name(span(context), null, name(context));
    }

    @Nullable
    Syntax optional(GsqlParser.@Nullable ExpressionContext context) {
        return context == null ? null : build(context);
    }

    List<Syntax> all(List<GsqlParser.ExpressionContext> contexts) {
        return contexts.stream().map(this::build).toList();
    }

    Syntax term(GsqlParser.TermContext context) {
        if (++depth > QueryLimits.MAX_DEPTH) {
            throw QueryLimits.tooDeep(span(context));
        }
        List<Syntax> operands = new ArrayList<>();
        for (GsqlParser.TermContext operand : context.term()) {
            operands.add(term(operand));
        }
        Syntax term =
                operands.isEmpty() ? primary(context.primary()) : call(context, context.operator.getText(), operands);
        depth--;
        return term;
    }

    private Syntax primary(GsqlParser.PrimaryContext context) {
        if (context instanceof GsqlParser.AtomContext atom) {
            return atom(atom.value);
        } else if (context instanceof GsqlParser.ParenthesizedContext inner) {
            return build(inner.expression());
        } else if (context instanceof GsqlParser.CaseContext choice) {
            return choice(choice);
        } else if (context instanceof GsqlParser.PropertyContext property) {
            String qualifier = property.name() == null ? null : name(property.name());
            return new Syntax.Property(
                    span(property), qualifier, property.PROPERTY().getText().substring(1));
        } else if (context instanceof GsqlParser.CastContext cast) {
            Syntax type = new Syntax.Literal(span(cast.name()), Type.STRING, name(cast.name()));
            return Syntax.Call.of(span(cast), "CAST", build(cast.expression()), type);
        } else if (context instanceof GsqlParser.CallContext call) {
            List<Syntax> arguments =
                    call.star != null ? List.of(new Syntax.Star(span(call), null)) : arguments(call.arguments());
            Syntax filter = call.filter == null ? null : build(call.filter);
            String name = name(call.name()).toLowerCase(Locale.ROOT);
            Syntax.Call plain = new Syntax.Call(span(call), name, arguments, call.DISTINCT() != null, filter);
            return call.over() == null ? plain : over(plain, call.over());
        } else if (context instanceof GsqlParser.SuperaggregateContext call) {
            return call(
                    call,
                    call.SUPER_NAME().getText().toLowerCase(Locale.ROOT),
                    call.star != null ? List.of(new Syntax.Star(span(call), null)) : arguments(call.arguments()));
        }
        List<GsqlParser.NameContext> parts = ((GsqlParser.ColumnContext) context).name();
        String qualifier = parts.size() == 1 ? null : name(parts.get(parts.size() - 2));
        return new Syntax.Name(span(context), qualifier, name(parts.getLast()));
    }

    /** The arguments are the subject, if there is one, then conditions and results in turn, and then the ELSE. */
    private Syntax choice(GsqlParser.CaseContext context) {
        List<Syntax> parts = new ArrayList<>();
        if (context.subject != null) {
            parts.add(build(context.subject));
        }
        for (int i = 0; i < context.when.size(); i++) {
            parts.add(build(context.when.get(i)));
            parts.add(build(context.then.get(i)));
        }
        parts.add(
                context.otherwise == null
                        ? new Syntax.Literal(span(context), Type.INT, null)
                        : build(context.otherwise));
        return call(context, "CASE", parts);
    }

    private Syntax over(Syntax.Call call, GsqlParser.OverContext context) {
        return new Syntax.Over(
                call.span(),
                call,
                arguments(context.arguments()),
                context.order == null ? null : term(context.order),
                context.within == null ? null : term(context.within));
    }

    private Syntax atom(Token token) {
        Span span = SyntaxErrors.span(script, token);
        return switch (token.getType()) {
            case GsqlLexer.PARAMETER ->
                new Syntax.Parameter(span, token.getText().substring(1));
            case GsqlLexer.OPTION -> new Syntax.Option(span, token.getText().substring(1));
            default -> literal(token);
        };
    }

    private List<Syntax> arguments(GsqlParser.@Nullable ArgumentsContext context) {
        return context == null ? List.of() : all(context.expression());
    }

    private Syntax call(ParserRuleContext context, String name, List<Syntax> arguments) {
        return new Syntax.Call(span(context), name, arguments, false, null);
    }
}
