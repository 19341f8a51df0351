from ...translate import translate as translate
