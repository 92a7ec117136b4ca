// Replacing a function that a loaded object imports, by writing to that object's offset table.
#pragma once
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct replacement { const char* name; void* function; };

// The library that includes this is left alone, so that its replacements can call the real functions.
static void replace_imports(const struct dl_phdr_info* object, const struct replacement* replacements, size_t count) {
    uintptr_t base = object->dlpi_addr, tags[DT_NUM] = {0}, page = getpagesize();
    for (const ElfW(Phdr)* header = object->dlpi_phdr; header < object->dlpi_phdr + object->dlpi_phnum; header++) {
        ElfW(Dyn)* entry = (ElfW(Dyn)*)(base + header->p_vaddr);
        for (; header->p_type == PT_DYNAMIC && entry != _DYNAMIC && entry->d_tag; entry++)
            if ((uintptr_t)entry->d_tag < DT_NUM) tags[entry->d_tag] = entry->d_un.d_val;
    }
    if (tags[DT_JMPREL] <= base) return;  // it is this library, or it imports nothing
    for (ElfW(Rela)* rela = (void*)tags[DT_JMPREL]; (uintptr_t)rela < tags[DT_JMPREL] + tags[DT_PLTRELSZ]; rela++) {
        ElfW(Sym)* symbol = (ElfW(Sym)*)tags[DT_SYMTAB] + ELF64_R_SYM(rela->r_info);
        uintptr_t* slot = (uintptr_t*)(base + rela->r_offset);
        if (symbol->st_shndx != SHN_UNDEF || (base && *slot >> 32 == 0)) continue;  // or it is still being loaded
        for (size_t index = 0; index < count; index++)
            if (!strcmp((char*)tags[DT_STRTAB] + symbol->st_name, replacements[index].name) &&
                !mprotect((void*)((uintptr_t)slot & -page), page, PROT_READ | PROT_WRITE))
                *slot = (uintptr_t)replacements[index].function;
    }
}
