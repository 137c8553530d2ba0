"""All vocabulary: terminology, units and word lists, kept in packs and reached through `Domain`."""
