// A context check sees one hit. It ends with set_aside(), to_warning(), to_info() or nothing.

if hit.file.name.to_lower() == "readme.md" {
    to_warning("a README is for people, and most agents do not load it")
}
