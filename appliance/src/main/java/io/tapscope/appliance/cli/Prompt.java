package io.tapscope.appliance.cli;

import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.top.SystemTerminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.TerminalBuilder;

/** Reads the shell's entries, with editing, history and completion if it is on a terminal. */
final class Prompt implements AutoCloseable {
    private final SystemTerminal terminal;
    private final LineReader reader;
    private final Session session;
    private final List<String> vocabulary;
    private final Path state;
    private final boolean isInteractive;
    private final DefaultParser commands = new DefaultParser();

    /** In GSQL a name ends at any sign, and the next line goes on. */
    private final DefaultParser queries = new DefaultParser() {
        @Override
        public boolean isDelimiterChar(CharSequence text, int place) {
            return !Character.isLetterOrDigit(text.charAt(place)) && text.charAt(place) != '_';
        }
    };

    Prompt(Session session, List<String> vocabulary, Path state, Path history) throws IOException {
        this.session = session;
        this.vocabulary = vocabulary;
        this.state = state;
        queries.quoteChars(new char[0]).escapeChars(new char[0]);
        terminal = SystemTerminal.open(TerminalBuilder.SystemOutput.ForcedSysErr, true);
        isInteractive = !terminal.isDumb();
        reader = LineReaderBuilder.builder()
                .terminal(terminal.get())
                .parser(this::parse)
                .completer(this::complete)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, isInteractive ? "%P > " : "")
                .build();
        if (isInteractive && makePrivate(history)) {
            reader.setVariable(LineReader.HISTORY_FILE, history);
        }
    }

    /** On a terminal it goes on after an error, and otherwise ends with that status. */
    int run() throws IOException {
        while (true) {
            String entry;
            try {
                entry = reader.readLine(isInteractive ? "gsql> " : "");
            } catch (UserInterruptException discarded) {
                continue;
            } catch (EndOfFileException end) {
                // The last query of a script needs no semicolon.
                return isInteractive
                        ? ExitStatus.SUCCESS
                        : execute(Objects.requireNonNullElse(end.getPartialLine(), ""));
            }
            int status = execute(entry);
            if (Session.isEnd(entry) || (status != ExitStatus.SUCCESS && !isInteractive)) {
                return status;
            }
        }
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }

    private int execute(String entry) throws IOException {
        return Session.isEnd(entry)
                ? ExitStatus.SUCCESS
                : session.execute(entry, line -> commands.parse(line, 0).words());
    }

    private ParsedLine parse(String line, int cursor, Parser.ParseContext context) {
        if (context == Parser.ParseContext.ACCEPT_LINE && !Session.isComplete(line)) {
            throw new EOFError(-1, -1, "a query ends with a semicolon");
        }
        return (Session.hasGsql(line) ? queries : commands).parse(line, cursor, context);
    }

    private void complete(LineReader asker, ParsedLine line, List<Candidate> candidates) {
        List<String> words = new ArrayList<>();
        try {
            if (line.wordIndex() == 0 || !Session.hasGsql(line.line())) {
                words.addAll(Completions.after(line.words().subList(0, line.wordIndex()), line.word(), state));
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        if (Session.hasGsql(line.line())) {
            Stream.of(vocabulary, session.queries()).forEach(words::addAll);
        }
        words.stream()
                .distinct()
                .forEach(word -> candidates.add(new Candidate(word, word, null, null, null, null, false)));
    }

    /** Queries can name hosts and hold secrets. Without a place for the file, the history lasts for the session. */
    private static boolean makePrivate(Path history) {
        try {
            Files.createDirectories(requireNonNull(history.getParent()));
            Files.newByteChannel(
                            history,
                            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
                    .close();
            return true;
        } catch (IOException unwritable) {
            return false;
        }
    }
}
