(set-logic SLIA)
(synth-fun initials ((name String)) String
  ((Text String) (Position Int))
  ((Text String (name " " "." (str.++ Text Text) (str.at Text Position)))
   (Position Int (0 1 (+ Position Position) (str.indexof Text Text Position)))))
(constraint (= (initials "Ada Lovelace") "A.L."))
(constraint (= (initials "Grace Hopper") "G.H."))
(constraint (= (initials "Kurt G\u{f6}del") "K.G."))
(check-synth)
