package io.tapscope.rts.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A slow reader is always at the segment that expires next. */
class ExpiryTest {
    private static final JournalHeader HEADER = new JournalHeader("q", "", List.of(), 1000);
    private static final long MUCH_LATER = Long.MAX_VALUE / 2;

    @TempDir
    Path root;

    @Test
    void aSegmentThatExpiresWhileItIsOpenedGoesRightAfterwards() throws IOException {
        Journal journal = withOneRow(Journal.open(root.resolve("q"), HEADER, Journal.MIN_QUOTA_BYTES));
        Segment segment = Segment.allOf(journal.directory()).getFirst();
        try (var _ = new SegmentGuard(segment)) {
            journal.expire(MUCH_LATER);
            assertThat(journal.deleteIfEmpty()).isFalse();
            try (SegmentReader reader = new SegmentReader(segment)) {
                assertThat(reader.next()).isNotNull();
            }
        }
        assertThatThrownBy(() -> new SegmentGuard(segment)).isInstanceOf(NoSuchFileException.class);
        assertThat(segment.directory()).doesNotExist();
    }

    @Test
    void whatAReaderInAnotherProcessBringsBackGoesWithTheJournal() throws IOException {
        Journal journal = withOneRow(Journal.open(root.resolve("q"), HEADER, Journal.MIN_QUOTA_BYTES));
        Segment segment = Segment.allOf(journal.directory()).getFirst();
        journal.expire(MUCH_LATER);
        Files.createFile(Files.createDirectory(segment.directory()).resolve("19700101F.cq4"));
        assertThat(journal.deleteIfEmpty()).isTrue();
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void aJournalThatCannotExpireHoldsUpNoOther() throws IOException {
        try (StateDirectory state = new StateDirectory(root)) {
            Journals journals = new Journals(state);
            for (int i = 0; i < 20; i++) {
                Journal journal = journals.open(new JournalHeader("q" + i, "", List.of(), 1), Journal.MIN_QUOTA_BYTES);
                journals.release(journal);
                if (i % 2 == 0) {
                    StateDirectory.deleteTree(journal.directory());
                    Files.createFile(journal.directory());
                }
            }
            assertThatThrownBy(journals::expire).isInstanceOf(IOException.class);
            assertThat(state.journals()).hasSize(10).noneMatch(Files::isDirectory);
        }
    }

    private static Journal withOneRow(Journal journal) throws IOException {
        try (journal) {
            journal.append(new StoredRows(0, 1, 1, new byte[8]), 0);
        }
        return journal;
    }
}
