#compdef tapscope
# The program says what may come next. If it names nothing, files do.
local -a choices
choices=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a choices || _files
