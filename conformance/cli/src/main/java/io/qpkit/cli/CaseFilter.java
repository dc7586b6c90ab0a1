package io.qpkit.cli;

import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;

/** Picks cases by {@code --filter}. A glob takes a case when it matches its id or one of the folders in that id. */
final class CaseFilter {
    private CaseFilter() {}

    /** The ids that any glob takes. A glob that takes none is an error even beside one that does: it is a typo. */
    static Set<String> select(List<String> globs, List<String> ids) {
        Set<String> selected = new HashSet<>();
        for (String glob : globs) {
            String bare = glob.strip().replaceFirst("/$", "");
            List<String> taken = ids.stream()
                    .filter(id -> matches(id, bare) || matches(id, bare + "/*"))
                    .toList();
            if (taken.isEmpty()) {
                throw new InputException("--filter matches nothing: " + Names.unknown("case", glob, withFolders(ids))
                        + " ('qpkit run --list' prints the ids)");
            }
            selected.addAll(taken);
        }
        return selected;
    }

    private static boolean matches(String id, String glob) {
        return FilenameUtils.wildcardMatch(id, glob, IOCase.INSENSITIVE);
    }

    private static Set<String> withFolders(List<String> ids) {
        Set<String> names = new TreeSet<>(ids);
        for (String id : ids) {
            for (int slash = id.indexOf('/'); slash > 0; slash = id.indexOf('/', slash + 1)) {
                names.add(id.substring(0, slash));
            }
        }
        return names;
    }
}
