package io.tapscope.codegen.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.codegen.parse.grammar.GsqlLexer;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.util.HexFormat;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/** Reads the values of literals. */
public final class Literals {
    private Literals() {}

    /** Strings are bytes, so the compiler holds text as its UTF-8 form with one char for each byte. */
    public static String bytesOf(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    static String unquote(String quoted) {
        String quote = quoted.substring(0, 1);
        return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
    }

    static Syntax.Literal parse(Span span, Token token) {
        String text = token.getText();
        return switch (token.getType()) {
            case GsqlLexer.INTEGER -> integer(span, text.toLowerCase(Locale.ROOT));
            case GsqlLexer.DECIMAL -> decimal(span, Double.parseDouble(text));
            case GsqlLexer.STRING -> new Syntax.Literal(span, Type.STRING, bytesOf(unquote(text)));
            case GsqlLexer.TRUE -> new Syntax.Literal(span, Type.BOOL, 1L);
            case GsqlLexer.FALSE -> new Syntax.Literal(span, Type.BOOL, 0L);
            case GsqlLexer.NULL -> new Syntax.Literal(span, Type.INT, null);
            default -> typed(span, text.toLowerCase(Locale.ROOT));
        };
    }

    private static Syntax.Literal integer(Span span, String text) {
        String digits = text.replace("ull", "").replace("ul", "");
        boolean hex = digits.startsWith("0x");
        return integer(span, hex ? digits.substring(2) : digits, hex ? 16 : 10, text.endsWith("ull"));
    }

    private static Syntax.Literal integer(Span span, String digits, int radix, boolean unsigned) {
        try {
            long value = Long.parseUnsignedLong(digits, radix);
            return new Syntax.Literal(span, unsigned || value < 0 ? Type.ULLONG : Type.INT, value);
        } catch (NumberFormatException wrong) {
            throw new QueryException(span, "this is not an integer of at most 64 bits");
        }
    }

    private static Syntax.Literal decimal(Span span, double value) {
        if (Double.isInfinite(value)) {
            throw new QueryException(span, "this number is too large for a float");
        }
        return new Syntax.Literal(span, Type.FLOAT, value);
    }

    private static Syntax.Literal typed(Span span, String text) {
        String kind = text.substring(0, text.indexOf('\''));
        String body = unquote(text.substring(kind.length()));
        if (kind.endsWith("hex")) {
            return integer(span, body, 16, kind.equals("lhex"));
        }
        if (kind.equals("x")) {
            try {
                return new Syntax.Literal(
                        span, Type.STRING, new String(HexFormat.of().parseHex(body), ISO_8859_1));
            } catch (IllegalArgumentException wrong) {
                throw new QueryException(span, "a byte string has two hexadecimal digits for each byte, as in X'0d0a'");
            }
        }
        IpAddress address = IpAddress.parse(body);
        if (address == null) {
            throw new QueryException(span, "this is not an IP address");
        }
        return new Syntax.Literal(span, Type.IP, address);
    }
}
