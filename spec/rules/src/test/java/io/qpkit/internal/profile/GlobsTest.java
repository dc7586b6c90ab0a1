package io.qpkit.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class GlobsTest {
    private static final String ONE = "flush/rc/rts/one";
    private static final String ONE_MORE = "flush/rc/rts/one-more";
    private static final String UD = "flush/ud/rts/one";

    private static List<String> select(String... globs) {
        List<String> ids = List.of(ONE, ONE_MORE, UD);
        return ids.stream()
                .filter(Globs.checked("--filter", List.of(globs), ids)::take)
                .toList();
    }

    @Test
    void anIdTakesOnlyItsOwnCase() {
        assertThat(select(ONE)).containsOnly(ONE);
        assertThat(select(ONE, UD)).containsOnly(ONE, UD);
    }

    @Test
    void aFolderTakesAllThatIsInIt() {
        assertThat(select("flush/rc")).containsOnly(ONE, ONE_MORE);
        assertThat(select("flush/RC/")).containsOnly(ONE, ONE_MORE);
        assertThat(select("*/u?")).containsOnly(UD);
    }

    @Test
    void aStarCrossesSlashes() {
        assertThat(select("fl*one")).containsOnly(ONE, UD);
    }

    @Test
    void aGlobThatTakesNothingIsAnErrorThatNamesTheNearestFolder() {
        assertThatThrownBy(() -> select(ONE, "flsh/ud")).hasMessageContaining("did you mean flush/ud?");
        assertThatThrownBy(() -> select("flush/r")).hasMessageContaining("matches nothing");
    }
}
