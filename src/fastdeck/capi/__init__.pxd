# fastdeck's interface for Cython. Compile with fastdeck.get_include() among the include folders;
# fastdeck.h, which is there, explains each function.
from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef extern from "fastdeck.h":
    enum:
        API_VERSION "FASTDECK_API_VERSION"
        BAD_CARD "FASTDECK_BAD_CARD"
        BAD_SIZE "FASTDECK_BAD_SIZE"
        BAD_START "FASTDECK_BAD_START"
        BAD_HANDLE "FASTDECK_BAD_HANDLE"
        NO_MEMORY "FASTDECK_NO_MEMORY"
        NOT_IMPORTED "FASTDECK_NOT_IMPORTED"

    int import_fastdeck "fastdeck_import"() except -1
    int evaluate "fastdeck_evaluate"(const uint8_t *cards, size_t count) noexcept nogil
    object handle "fastdeck_handle"(object dealer)
    int width "fastdeck_width"(object handle) noexcept nogil
    int fill "fastdeck_fill"(
        object handle, uint8_t *out, size_t rows, size_t width, uint64_t start
    ) noexcept nogil
    int reshuffle "fastdeck_reshuffle"(
        object handle, uint8_t *pile, size_t count, uint64_t number, uint32_t k
    ) noexcept nogil
